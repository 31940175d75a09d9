"""Scripts behind the make targets. They are not part of the installed package."""
