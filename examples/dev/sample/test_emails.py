import unittest

from emails import is_valid


class IsValid(unittest.TestCase):
    def test_accepts_an_address(self):
        self.assertTrue(is_valid("name@example.com"))

    def test_needs_a_domain(self):
        self.assertFalse(is_valid("name@"))

    def test_refuses_text_after_the_address(self):
        self.assertFalse(is_valid("name@example.com and more"))
