"""Speed and memory, each as a ratio from one run in which the contenders take turns."""
