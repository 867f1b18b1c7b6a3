"""A web process makes the heavy imports by itself, and no participant waits for them."""

from tests.installations import Installation

_VISITS = """
import sys
from django.test import Client
from wordjury_site import warming

def heavy():
    return sorted({"matplotlib", "pandas", "scipy"} & sys.modules.keys())

warming.DELAY_SECONDS = 600
warming.start()
client = Client(SERVER_NAME="localhost")
for path in ("/s/none/", "/admin/login/", "/admin/"):
    client.get(path)
    print(heavy())
"""


def test_only_a_researchers_early_page_waits_for_the_imports(tmp_path):
    with Installation(tmp_path) as site:
        site.run("researcher", "hanako")
        after_each = site.python(_VISITS).splitlines()
    assert after_each == ["[]", "[]", "['matplotlib', 'pandas', 'scipy']"]
