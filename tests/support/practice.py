"""A resident's list, and photos as phones give them."""

from io import BytesIO

from PIL import ExifTags, Image

from shiritori_core.records.database import new_id
from shiritori_core.records.practice import PracticeWord, save_word


def phone_photo(kind="JPEG", size=(1600, 1200)):
    """Lying on its side, with a maker and a location. Upright, red is above blue."""
    image = Image.new("RGB", size, "blue")
    image.paste("red", (0, 0, size[0] // 2, size[1]))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, "PhoneMaker"
    exif.get_ifd(ExifTags.IFD.GPSInfo).update({1: "N", 2: (35.0, 39.0, 0.0)})
    image.save(file := BytesIO(), kind, exif=exif, comment="PhoneMaker")
    return file.getvalue()


def add_word(db, resident, written="美沙緒", reading="みさお", *, photo=b"her photo", **details):
    word = PracticeWord(new_id(), written, reading, has_photo=bool(photo), **details)
    save_word(db, resident.id, word, photo)
    return word
