"""Stands in for `pyrage.passphrase`, which spends a second or more on each call."""

from collections import defaultdict

import pyrage


class QuickPassphrases:
    """Still real age files, each locked to a key that only its passphrase finds."""

    def __init__(self):
        self._keys = defaultdict(pyrage.x25519.Identity.generate)

    def encrypt(self, content, passphrase):
        return pyrage.encrypt(content, [self._keys[passphrase].to_public()])

    def decrypt(self, sealed, passphrase):
        try:
            return pyrage.decrypt(sealed, [self._keys[passphrase]])
        except pyrage.DecryptError as error:
            if str(error).startswith("No matching keys"):
                raise pyrage.DecryptError("Decryption failed") from None
            raise
