"""Makes a photo, as a phone gives it, upright, small and bare."""

from io import BytesIO

from shiritori_core.records.practice import LARGEST_PHOTO
from shiritori_dashboard.web.language import N_

MOST_MEGABYTES = 25
MOST_PIXELS = 80_000_000
FORMATS = ("JPEG", "PNG", "HEIF", "WEBP")
# The longer side and the quality, tried in turn until the photo is small enough.
RENDITIONS = ((640, 80), (640, 65), (480, 65), (480, 45), (360, 45), (240, 40))

TOO_LARGE = N_("写真が大きすぎます。25 MB、8000万画素までのものを選んでください。")
NO_PICTURE = N_("写真として読めませんでした。HEIC、JPEG、PNG の写真を選んでください。")


class Unusable(Exception):
    """Its message is for staff, and has yet to be translated."""


def stored_photo(sent: bytes) -> bytes:
    """A JPEG of the pixels alone. Decoding takes hundreds of megabytes, so give it a process."""
    from pi_heif import register_heif_opener
    from PIL import Image, ImageOps

    register_heif_opener(thumbnails=False)
    try:
        with Image.open(BytesIO(sent), formats=FORMATS) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise Unusable(TOO_LARGE)
            side = RENDITIONS[0][0]
            opened.thumbnail((side, side))
            upright = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError:
        raise Unusable(TOO_LARGE) from None
    except (OSError, ValueError, EOFError, SyntaxError, RuntimeError):  # each decoder has its own
        raise Unusable(NO_PICTURE) from None
    bare = Image.new("RGB", upright.size, "white")
    bare.paste(upright, mask=upright)
    for side, quality in RENDITIONS:
        bare.thumbnail((side, side))
        bare.save(stored := BytesIO(), "JPEG", quality=quality, optimize=True)
        if stored.tell() <= LARGEST_PHOTO:
            break
    return stored.getvalue()
