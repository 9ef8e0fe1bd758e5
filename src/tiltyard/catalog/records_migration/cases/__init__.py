"""The awkward records of a shop. Each case plants some, beside look-alikes that are fine."""

from tiltyard.catalog.records_migration.books import Books
from tiltyard.catalog.records_migration.cases import customers, hires, payments
from tiltyard.catalog.records_migration.truth import Shop, Truth

_ORDINARY = 8


def books_of(truth: Truth, shop: Shop) -> Books:
    books = Books(truth, shop)
    for _ in range(_ORDINARY):
        customer = books.customer()
        for hire in books.hire(customer), books.hire(customer, books.ago(3, 4), books.ago(1, 2)):
            books.payment(hire)
    for record in books.records:
        record.case, record.looks = f"ordinary_{record.kind}", tuple(record.new)
    for plant in (*customers.CASES, *hires.CASES, *payments.CASES):
        books.case = plant.__name__
        plant(books)
    return books
