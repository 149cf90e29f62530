package draft

import (
	"fmt"
	"slices"
	"strings"

	"github.com/itda-go/itda/types/redact"
)

// Omissions are the values of one request that cannot be its inputs.
type Omissions struct {
	reasons []string
	names   map[string][]string // by reason
	fatal   error
}

// Add records that the value called name is left out, and why.
func (o *Omissions) Add(name string, required bool, why string) {
	if required && o.fatal == nil {
		o.fatal = fmt.Errorf("it needs %s, and %s", name, why)
	}
	if !slices.Contains(o.reasons, why) {
		o.reasons = append(o.reasons, why)
	}
	if o.names == nil {
		o.names = map[string][]string{}
	}
	o.names[why] = append(o.names[why], name)
}

// Allows reports whether policy lets a value called name be an input, and
// records it if not.
func (o *Omissions) Allows(name string, required bool) bool {
	switch {
	case redact.IsCredentialName(name):
		o.Add(name, required, "credentials never pass through an agent")
	case name == "_method" || strings.HasSuffix(strings.ToLower(name), "method-override"):
		o.Add(name, required, "itda sends only the method that was reviewed")
	default:
		return true
	}
	return false
}

// Err says why the request cannot be an action, if a required value was left out.
func (o *Omissions) Err() error { return o.fatal }

// Note tells d what was left out of the action so named.
func (o *Omissions) Note(d *Draft, action string) {
	for _, why := range o.reasons {
		d.LeaveOut(strings.Join(o.names[why], ", ")+" of "+action, why)
	}
}
