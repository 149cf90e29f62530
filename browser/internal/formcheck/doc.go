// Package formcheck has only a test. It generates forms, and compares what
// package form sends for each with what a real browser sends.
package formcheck
