"""What commands do and print, apart from how their options are parsed."""
