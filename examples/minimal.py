"""A complete agent. Run it with: python examples/minimal.py"""

from surefoot import Agent, ToolError, tool

SHELVES = {"kettle": 12, "toaster": 0, "blender": 7}


@tool(effect="read")
def check_stock(product: str) -> str:
    """Look up how many of a product are in stock.

    Args:
        product: The product's name, in the singular.
    """
    if product.lower() not in SHELVES:
        raise ToolError(f"We do not sell {product}. We sell: {', '.join(SHELVES)}.")
    return f"{SHELVES[product.lower()]} in stock"


run = Agent(tools=[check_stock]).run("Is the kettle in stock, and how many are there?")
for call in run.calls:
    print(f"{call.name}({call.arguments}) -> {call.result}")
print(run.answer or run.reason)
