"""Where a model is served and with which key, and how to speak of both without giving a secret away."""

import ipaddress
import re
import ssl
from functools import cache
from urllib.parse import unquote

import httpx2

from surefoot.core.errors import ModelError

_SHORTEST_SECRET = 6  # Placeholder keys such as "x" or "EMPTY" would blot out ordinary words.


def parse_address(address: str) -> httpx2.URL:
    """An address as people type it, with or without its scheme. What is not one gives an empty URL."""
    address = address.strip()
    try:
        if "://" in address:
            return httpx2.URL(address)
        url = httpx2.URL(f"http://{address}")
        return url if url.port or is_loopback(url.host) else url.copy_with(scheme="https")
    except (httpx2.InvalidURL, ValueError):
        return httpx2.URL()


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


@cache
def tls(needed: bool) -> ssl.SSLContext:
    """Loading the certificates takes longer than a whole short run, so it is done once, and only for use."""
    return httpx2.create_ssl_context() if needed else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class Endpoint:
    """A server's base address and key.

    Args:
        url_setting: What the user changes to mend the address; `key_setting` likewise for the key.
        pasted: A pattern for the end of a path that people paste along with the base address.
    """

    def __init__(
        self, url: httpx2.URL, key: str | None, *, url_setting: str, key_setting: str, pasted: str
    ) -> None:
        self.key = (key or "").strip()
        self.url_setting = url_setting
        self.key_setting = key_setting
        self.url = url
        self._path = re.sub(f"(?:{pasted})$", "", url.path.rstrip("/"))
        self.loopback = is_loopback(url.host)
        self.shown = f"{url.scheme}://{url.netloc.decode()}{self._path}"
        userinfo = url.userinfo.decode()
        self.secrets = [self.key, userinfo, unquote(userinfo), url.password, *url.params.values()]

    def at(self, path: str) -> httpx2.URL:
        """The address of `path` under the base. A query, such as Azure's API version, is kept."""
        return self.url.copy_with(path=self._path + path)

    def open(self) -> httpx2.AsyncClient:
        """A client that follows no redirect, and goes through no proxy to reach this machine."""
        if self.url.scheme not in ("http", "https") or not self.url.host or (self.url.port or 0) > 65_535:
            raise ModelError(f"{self.url_setting} is not an HTTP address. Give one like http://HOST:PORT.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise ModelError(f"{self.key_setting} holds a character that no key has. Copy the key again.")
        try:
            return httpx2.AsyncClient(verify=tls(self.url.scheme == "https"), trust_env=not self.loopback)
        except OSError as error:
            raise ModelError(f"The certificates cannot be loaded ({error}). Correct SSL_CERT_FILE.") from None
        except (ImportError, ValueError, httpx2.InvalidURL):
            raise ModelError(
                "The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY cannot be used. Give an http:// proxy, "
                "or install httpx2[socks] for a SOCKS one."
            ) from None

    def redact(self, text: str) -> str:
        """Servers and libraries quote keys and addresses in their errors."""
        for secret in self.secrets:
            if len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, "[hidden]")
        return re.sub(r"\b(Basic|Bearer) [\w+/=.-]{12,}", r"\1 [hidden]", text)
