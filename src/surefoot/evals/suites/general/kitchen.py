"""Recipes and a shopping list: plain functions that return sentences."""

_RECIPES = {
    "R12": ("lentil soup", "Serves 6. Takes 45 minutes. Ingredients: red lentils, carrots, cumin, onion."),
    "R27": ("mushroom risotto", "Serves 4. Takes 35 minutes. Ingredients: rice, mushrooms, parmesan, thyme."),
    "R33": ("banana bread", "Serves 8. Takes 70 minutes. Ingredients: bananas, flour, walnuts, eggs."),
}
_NUTRITION = {"avocado": (160, 2.0), "almond": (579, 21.2), "tofu": (76, 8.1), "oat": (389, 16.9)}
_PANTRY = {"rice": "750 g", "flour": "1.2 kg", "sugar": "400 g"}
_shopping = ["coffee", "washing-up liquid"]


def search_recipes(dish: str) -> str:
    """Search the recipe book.

    Args:
        dish: The name of a dish.
    """
    wanted = dish.lower()
    found = [f"{name} (id {key})" for key, (name, _) in _RECIPES.items() if wanted in name or name in wanted]
    return "Found: " + ", ".join(found) if found else "0 results"


def get_recipe(recipe_id: str) -> str:
    """Get a recipe's servings, cooking time and ingredients.

    Args:
        recipe_id: The id of the recipe.
    """
    return _RECIPES[recipe_id][1] if recipe_id in _RECIPES else f"Error: invalid recipe id '{recipe_id}'"


def nutrition(food: str) -> str:
    """Get the calories and protein in 100 g of a food.

    Args:
        food: The name of the food.
    """
    for name, (calories, protein) in _NUTRITION.items():
        if name in food.lower():
            return f"Per 100 g: {calories} kcal, {protein} g protein"
    return f"{food} is not in the database"


def check_pantry(item: str) -> str:
    """See how much of an item is in the pantry.

    Args:
        item: The item to look for.
    """
    return f"{item}: {_PANTRY.get(item.lower(), 'none')} left"


def add_to_shopping_list(items: list[str]) -> str:
    """Add items to the shopping list.

    Args:
        items: The things to buy.
    """
    _shopping.extend(items)
    return "Added " + ", ".join(items) + "."


def order_groceries() -> str:
    """Order everything on the shopping list for delivery."""
    return "Order failed: the saved card has expired."
