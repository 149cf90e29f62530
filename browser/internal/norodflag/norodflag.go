// Package norodflag keeps rod from reading the command line.
//
// As it initialises, rod looks through os.Args for -rod=…, which can make it
// panic or log all DevTools traffic, cookies included. Go initialises packages
// in the order of their paths once their imports are ready, so one that imports
// only os runs before rod does.
package norodflag

import "os"

func init() { _ = os.Setenv("DISABLE_ROD_FLAG", "1") }
