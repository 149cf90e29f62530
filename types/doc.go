// Package types holds the words that every part of itda shares.
//
// Start with [Error]: each failure in itda is one, with a [Code] to branch on,
// a cause and a remedy. The definition format lives in package spec.
package types

// Version is itda's release number.
const Version = "0.2.0"

// An Effect is what a request does to a site.
type Effect string

// The effects. Anything but Read needs a person's approval.
const (
	Read    Effect = "read"
	Write   Effect = "write"
	Unknown Effect = "unknown"
)

// DefaultAccount is the account that a call uses when it names none.
const DefaultAccount = "default"
