"""Ships: networks steer a kit of closed, hard-surface parts."""
