package recording

import "github.com/itda-go/itda/types/har"

// Redact returns the copy of entries that a draft is made from.
func Redact(entries []har.Entry, opts Options) []har.Entry {
	v, err := sortCalls(entries, opts)
	if err != nil {
		return nil
	}
	return v.redacted()
}
