"""Company networks: whose certificates are believed, and what to say when a connection is refused."""

import os
import ssl
from collections.abc import Iterator

import truststore

from reread.graphs.values import RereadError

ADD_ROOT = "If your network inspects TLS, add its root to the system's store or name it in SSL_CERT_FILE."
CHECK_PROXY = "Check HTTPS_PROXY, with any login as http://USER:PASSWORD@HOST:PORT, and NO_PROXY."
_OWN_FAULTS = (9, 10, 62, 64)
"""OpenSSL's codes for a certificate that is out of date or for another host, which no root would mend."""


def system_trust() -> ssl.SSLContext:
    """The system's own store, where a company that inspects TLS puts its root."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    file, folder = os.getenv("SSL_CERT_FILE", ""), os.getenv("SSL_CERT_DIR", "")
    if os.path.isfile(file) or os.path.isdir(folder):  # the stores of macOS and Windows know nothing of these
        try:
            context.load_verify_locations(file if os.path.isfile(file) else None, folder or None)
        except OSError:
            raise RereadError("SSL_CERT_FILE must name a PEM file, with BEGIN CERTIFICATE lines.") from None
    return context


def is_untrusted(error: BaseException) -> bool:
    """Whether a client's error comes down to an unknown root."""
    refusal = next((each for each in causes(error) if isinstance(each, ssl.SSLCertVerificationError)), None)
    return refusal is not None and getattr(refusal, "verify_code", None) not in _OWN_FAULTS


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """A client's error, and then each that it wraps."""
    for _ in range(10):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__
