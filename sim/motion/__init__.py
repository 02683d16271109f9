"""From a wish to a trajectory that the humanoid can stand up in. No physics runs here."""
