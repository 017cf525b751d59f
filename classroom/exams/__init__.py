"""An exam for each student: who gets which variant, the papers and keys, `exam.json` and exports."""
