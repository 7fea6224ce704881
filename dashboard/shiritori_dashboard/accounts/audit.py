"""Notes in the access log what the signed-in staff member just did."""

from datetime import UTC, datetime

from shiritori_dashboard.accounts.access import current_staff
from shiritori_dashboard.accounts.access_log import Access, Deed, log_accesses
from shiritori_dashboard.web.backlog import backlog


def audit(
    action: Deed, subject: str, resident_id: str | None = None, *, staff: str | None = None
) -> None:
    """`subject` is a fixed Japanese phrase, marked with `N_`: never a name or anything typed."""
    access = Access(
        at=datetime.now(UTC),
        staff=staff or current_staff().name,
        action=action,
        subject=subject,
        resident_id=resident_id,
    )
    backlog().add(lambda db: log_accesses(db, [access]))
