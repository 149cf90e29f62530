package kb

import (
	"context"
	"database/sql"

	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/text"
)

const noteLimit = 300 // characters in each part

// A Note is a finding about a site. It may name routes, paths, counts and
// verdicts, and must hold no value from the site.
type Note struct {
	Subject  string `json:"subject"` // such as an action or a route
	Text     string `json:"text"`
	Evidence string `json:"evidence,omitempty"` // where it can be checked
}

// Note keeps n, in place of any earlier note on its subject.
func (b *Base) Note(ctx context.Context, site string, n Note) error {
	for _, part := range []*string{&n.Subject, &n.Text, &n.Evidence} {
		*part = text.Line(new(redact.Redactor).Text(*part), noteLimit)
	}
	return b.db.Tx(ctx, func(tx *sql.Tx) error { return setFact(tx, site, noteFact, n.Subject, n) })
}

// Notes returns site's notes, by subject.
func (b *Base) Notes(ctx context.Context, site string) ([]Note, error) {
	bySubject, err := facts[Note](ctx, b.db, site, noteFact)
	var notes []Note
	for _, subject := range subjects(bySubject) {
		notes = append(notes, bySubject[subject])
	}
	return notes, err
}
