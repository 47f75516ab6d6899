"""The default recipe: GE-FL in a latent space starts self-training. See docs/default-recipe.md."""
