"""Art: function trees, colored by three sines or by a palette."""
