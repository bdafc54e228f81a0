"""The URLs under /v1. A route only reads its parameters, calls a query and hands the result on."""
