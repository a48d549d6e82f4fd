"""What the bundled model is built from: `recipe.toml` names it all."""
