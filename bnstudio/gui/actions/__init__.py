"""Everything that the user can ask for, as records. Menus, the toolbar and the command palette list them."""
