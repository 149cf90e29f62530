// Package wincheck has only tests: the journeys on Windows that need no browser.
// `make test-windows` runs them under Wine.
package wincheck
