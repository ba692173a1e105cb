"""A run's page inside a notebook. The folder may be a stranger's, so its page is not trusted."""

import re

from pit_harness._bridge import native

# In bytes. A notebook saves whatever it displays, so a larger report would bloat its file.
LARGEST_PAGE = 8_000_000


def framed(page: str) -> str:
    """The page in a sandbox, where it can request nothing and run only this version's script."""
    # Imported here because every guarded agent imports this module, and none needs that one.
    from html import escape

    policy = (
        f"default-src 'none'; script-src {native.script_source()}; style-src 'unsafe-inline'; "
        "img-src data:; form-action 'none'"
    )
    document = (
        # Without a base, the page's links to its own sections would lead to the notebook's address.
        '<!DOCTYPE html><base href="about:srcdoc">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        # No policy governs a `meta` that redirects, or a `link` that connects ahead of time.
        + re.sub(r"(?i)<(meta|link)", "<wbr hidden", page)
    )
    return (
        '<iframe title="The run\'s page" sandbox="allow-scripts" '
        f'style="width: 100%; height: 42rem; border: 0" srcdoc="{escape(document)}"></iframe>'
    )
