"""What everything else needs: errors, limits, typed values, names, the base of the rules, files and progress."""
