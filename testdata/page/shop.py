import copy

TOKEN = "not for any page"


def price(item):
    return item["cents"] * item["count"]


def total(cart):
    """The cart's price, in cents."""
    cents = 0
    count = 0
    largest = 0
    for item in cart:
        item = copy.deepcopy(item)  # <b>new</b>
        cents += price(item)
    return cents


def load():
    return [{"cents": n, "count": 2} for n in range(50000)]


total(load())
