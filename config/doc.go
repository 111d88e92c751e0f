// Package config gathers the settings from the environment and from every settings file,
// validates them, and remembers where each came from. It never fails: a wrong value leaves
// the next source in force and adds a Warning. It knows no other part of the product.
package config
