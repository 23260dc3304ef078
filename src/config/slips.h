/* What is wrong with a line that a parser refused, in words that say what to type instead. */
#pragma once

/* Both return NULL where the line is no usual slip. Lines count from 1, and the result is never freed. */
const char *slip_in_toml(const char *text, int line);
const char *slip_in_yaml(const char *text, int line);
