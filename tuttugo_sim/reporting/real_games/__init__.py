"""The replies about games at a real table: `moves` words that of `advise`, and `pace` that of `calibrate`."""
