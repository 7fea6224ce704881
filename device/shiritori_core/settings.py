"""How this installation is set up: environment variables, then `settings.env` in the home."""

import os
from datetime import time
from pathlib import Path
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

import platformdirs
from pydantic import AfterValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from shiritori_core.errors import Refusal

PREFIX = "SHIRITORI_"
SETTINGS_FILE = "settings.env"
# The pins that a Raspberry Pi holds low from power-on, so that a relay on one stays open.
CONTACT_PINS = (*range(9, 14), *range(16, 28))


def _stays_low(pin: int) -> int:
    if pin not in CONTACT_PINS:
        raise ValueError("use a GPIO number from 9 to 13 or from 16 to 27")
    return pin


ContactPin = Annotated[int, AfterValidator(_stays_low)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, extra="ignore", frozen=True
    )

    home: Path = platformdirs.user_data_path("shiritori")
    models: Path = platformdirs.user_cache_path("shiritori") / "models"
    time_zone: ZoneInfo = ZoneInfo("Asia/Tokyo")

    hearing_profile: Literal["standard", "light"] = "standard"
    microphone: str | None = None
    speaker: str | None = None
    quiet_from: time = time(20)
    quiet_until: time = time(7)

    table_port: int = Field(8765, ge=1, le=65535)
    dashboard_port: int = Field(8080, ge=1, le=65535)
    # The HTTPS addresses under which a proxy serves the two programs to the building.
    table_url: str | None = None
    dashboard_url: str | None = None

    contact_pin: ContactPin | None = None
    notify_url: SecretStr | None = None

    llm_url: str | None = None
    llm_model: str | None = None
    llm_key: SecretStr | None = None
    llm_deadline: float = Field(3.0, gt=0, le=30)

    @property
    def database(self) -> Path:
        return self.home / "shiritori.db"

    @property
    def file(self) -> Path:
        return self.home / SETTINGS_FILE


def load_settings(home: Path | None = None) -> Settings:
    """Reads the settings afresh, and makes the home if it is missing."""
    home = home or Path(os.environ.get(f"{PREFIX}HOME") or Settings.model_fields["home"].default)
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return Settings(home=home, _env_file=home / SETTINGS_FILE, _env_file_encoding="utf-8-sig")
    except ValidationError as error:
        problem = error.errors()[0]
        raise Refusal(f"{PREFIX}{str(problem['loc'][0]).upper()}: {problem['msg']}") from None
    except (OSError, UnicodeError) as error:
        raise Refusal(f"Cannot use {home} as {PREFIX}HOME: {error}") from None
