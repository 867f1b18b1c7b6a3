"""Prolific's signed links, which show that the ids in a link are Prolific's own.

A signature expires within minutes, long before somebody has read the consent text. So whoever
shows a valid one gets a pass for the same ids, signed by this server.
"""

import logging
from collections.abc import Mapping
from datetime import timedelta
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from django.core import signing

from survey.models import Study
from survey.participation import recruitment

if TYPE_CHECKING:
    from jwt import PyJWK, PyJWKClient

logger = logging.getLogger(__name__)

KEYS_URL = "https://api.prolific.com/.well-known/study/jwks.json"
ISSUER = "https://www.prolific.com"
PASS = "link_pass"
PASS_LASTS = timedelta(days=1)
TOKEN = "prolific_token"
_KEYS_LAST_SECONDS = 3600
_LEEWAY_SECONDS = 60  # between Prolific's clock and ours


class KeysUnavailable(Exception):
    """Prolific's key server gave no keys, so the link is neither good nor bad."""


def are_required(study: Study) -> bool:
    return study.signed_links and study.recruitment == Study.Recruitment.PROLIFIC


def pass_for(study: Study, params: Mapping[str, str], host: str) -> str:
    """Empty unless the link is vouched for. It may ask Prolific, so hold no lock."""
    ids = recruitment.recruiter_ids(study, params)
    holder = [study.pk, ids]
    if _read_pass(params.get(PASS, "")) == holder:
        return params[PASS]
    is_simulated = study.rehearsal and recruitment.is_simulated(ids.get("recruiter_id", ""))
    if is_simulated or _is_signed(study, params.get(TOKEN, ""), ids, host):
        return signing.dumps(holder, salt=PASS)
    return ""


def _read_pass(text: str) -> Any:
    try:
        return signing.loads(text, salt=PASS, max_age=PASS_LASTS)
    except signing.BadSignature:
        return None


def _is_signed(study: Study, token: str, ids: dict[str, str], host: str) -> bool:
    """A wrong setting turns everybody away, so the log says what was wrong."""
    if fault := _fault(study, token, ids, host):
        logger.warning("A link to the study %s was refused: %s.", study.slug, fault)
    return not fault


def _fault(study: Study, token: str, ids: dict[str, str], host: str) -> str:
    """Empty if there is none. It quotes nothing of the link."""
    import jwt

    if not token:
        return f"it has no {TOKEN}"
    try:
        # What the token says is looked at first, so that junk costs no request for keys.
        claims = jwt.decode(token, options={"verify_signature": False})
        if mismatch := _mismatch(study, claims, ids, host):
            return mismatch
        jwt.decode(
            token,
            _key_for(token),
            algorithms=["RS256"],
            issuer=ISSUER,
            leeway=_LEEWAY_SECONDS,
            options={"require": ["exp"], "verify_aud": False},
        )
    except (jwt.ExpiredSignatureError, jwt.ImmatureSignatureError):
        return "its signature is out of date, or this server's clock is wrong"
    except jwt.PyJWTError as error:
        return f"its signature is not Prolific's ({type(error).__name__})"
    return ""


def _mismatch(study: Study, claims: dict[str, Any], ids: dict[str, str], host: str) -> str:
    signed, audience = claims.get("prolific"), claims.get("aud")
    if not (isinstance(signed, dict) and "recruiter_id" in ids):
        return "it lacks Prolific's ids"
    if any(signed.get(recruitment.PROLIFIC[field]) != ids[field] for field in ids):
        return "it was signed for other ids"
    if study.prolific_workspace and signed.get("workspace_id") != study.prolific_workspace:
        return "it was signed for another workspace"
    audiences = audience if isinstance(audience, list) else [audience]
    if not any(_is_address_of(study, str(each), host) for each in audiences):
        return "it was signed for another address"
    return ""


def _key_for(token: str) -> "PyJWK":
    """A reply without keys is the key server's failure, and none of the link's."""
    import jwt

    keys = _keys(KEYS_URL)
    try:
        keys.get_signing_keys()
    except (jwt.PyJWTError, ValueError) as error:
        raise _unavailable(error) from error
    try:
        return keys.get_signing_key_from_jwt(token)  # It asks again for a key that is new.
    except (jwt.PyJWKClientConnectionError, jwt.PyJWKSetError, ValueError) as error:
        raise _unavailable(error) from error


def _unavailable(error: Exception) -> KeysUnavailable:
    _keys.cache_clear()  # Or the bad reply would be remembered.
    logger.warning("Prolific's keys could not be fetched: %s", error)
    return KeysUnavailable()


def _is_address_of(study: Study, audience: str, host: str) -> bool:
    """Prolific names the domain or the study's whole URL, which PyJWT could only match exactly."""
    try:
        url = urlsplit(audience if "//" in audience else f"//{audience}")
    except ValueError:
        return False
    own_path = study.get_absolute_url().rstrip("/")
    return url.hostname == host and url.path.rstrip("/") in ("", own_path)


@cache
def _keys(url: str) -> "PyJWKClient":
    from jwt import PyJWKClient

    return PyJWKClient(
        url, lifespan=_KEYS_LAST_SECONDS, timeout=5, headers={"User-Agent": "Wordjury"}
    )
