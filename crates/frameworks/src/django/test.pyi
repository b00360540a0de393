# What these classes own, so that any other attribute that a test sets is the project's.
import unittest
from typing import Any

from __markers import FieldPath
from django.conf import LazySettings

def override_settings(**values: FieldPath[LazySettings]) -> Any: ...

class SimpleTestCase(unittest.TestCase):
    client: Any
    client_class: Any
    async_client: Any
    async_client_class: Any
    databases: Any
    def settings(self, **values: FieldPath[LazySettings]) -> Any: ...
class TransactionTestCase(SimpleTestCase):
    available_apps: Any
    fixtures: Any
    reset_sequences: bool
    serialized_rollback: bool
class TestCase(TransactionTestCase):
    atomics: Any
    cls_atomics: Any
