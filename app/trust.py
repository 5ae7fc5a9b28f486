"""Whose certificates are believed."""

import os
import ssl

import truststore

ADD_ROOT = "If your network inspects TLS, add its root to the system's store or name it in SSL_CERT_FILE."


def system_trust() -> ssl.SSLContext:
    """The system's own store, where a company that inspects TLS puts its root."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    file, folder = os.getenv("SSL_CERT_FILE", ""), os.getenv("SSL_CERT_DIR", "")
    if os.path.isfile(file) or os.path.isdir(folder):  # the stores of macOS and Windows know nothing of these
        context.load_verify_locations(file if os.path.isfile(file) else None, folder or None)
    return context


def is_untrusted(error: BaseException | None) -> bool:
    """Whether a client's error comes down to a certificate."""
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None
