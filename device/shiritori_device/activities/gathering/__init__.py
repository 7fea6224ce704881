"""言葉集め: words of a theme as they come to mind."""
