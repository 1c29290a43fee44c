import pytest
from django.core.exceptions import ValidationError

from core.outbound.secrets import decrypt, encrypt


def test_a_secret_is_unreadable_until_decrypted():
    stored = encrypt("token-密碼")
    assert "token" not in stored
    assert decrypt(stored) == "token-密碼"


def test_a_secret_outlives_a_change_of_key_only_while_the_old_key_is_a_fallback(settings):
    stored = encrypt("token")
    settings.SECRET_KEY_FALLBACKS = [settings.SECRET_KEY]
    settings.SECRET_KEY = "another key"
    assert decrypt(stored) == "token"
    settings.SECRET_KEY_FALLBACKS = []
    with pytest.raises(ValidationError, match="Enter the secret again"):
        decrypt(stored)
