package setup

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/runtime/audit"
	"github.com/itda-go/itda/runtime/catalog"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// An AllowedRead is an action that runs at once on the person's word.
type AllowedRead struct {
	Site string `json:"site"`
	Read string `json:"read"`
}

// AllowedReads lists those of a site, or of all sites if it is "".
func (m *Manager) AllowedReads(site string) []AllowedRead {
	installed, _ := m.home.Sites.Select(site) // a site that is not installed has none
	var reads []AllowedRead
	for _, s := range installed {
		for i := 0; s.Err == nil && i < len(s.Spec.Operations); i++ {
			if op := &s.Spec.Operations[i]; op.AllowedAsRead {
				reads = append(reads, AllowedRead{s.Name, op.Name})
			}
		}
	}
	return reads
}

// AllowRead lets a GET that counts as a change run at once, if the person at t
// agrees. That lasts until the action is edited.
func (m *Manager) AllowRead(ctx context.Context, name, action string, t person.Terminal) error {
	site, op, err := m.loadAction(name, action)
	if err != nil {
		return err
	}
	if why := policy.WhyNeverARead(op); why != "" {
		return types.Errorf(types.BadRequest, "%s.%s cannot be allowed as a read: %s", name, op.Name, why).
			Fix("approve each call, or give the definition an action with a fixed route")
	}
	verdict := policy.ClassifyAction(op)
	if verdict.Effect == types.Read {
		return types.Errorf(types.BadRequest, "%s.%s is a read already", name, op.Name).
			Fix("%s", remedy.Call(name, op.Name))
	}
	person.Tell(t, "%s.%s sends GET %s%s%s", name, op.Name, site.Spec.BaseOf(op), op.Path, queryOf(op))
	person.Tell(t, "It counts as a change: %s.", verdict.Reason)
	const question = "Does it only read? Then an agent may call it without asking you."
	if err := person.Proceed(ctx, t, false, question, false); err != nil {
		return err
	}
	record := audit.Record{
		Kind: audit.AllowedRead, Site: name, Action: op.Name, Effect: types.Read, Outcome: string(types.OK),
	}
	if _, err := m.home.Audit.Append(ctx, record); err != nil { // a yes that is not in the log does not stand
		return err
	}
	return m.writeAllowed(site, op, true)
}

// RevokeRead takes back what [Manager.AllowRead] gave.
func (m *Manager) RevokeRead(name, action string) error {
	site, op, err := m.loadAction(name, action)
	if err != nil {
		return err
	}
	return m.writeAllowed(site, op, false)
}

// loadAction finds an action, which may be written with its site, in a whole definition.
func (m *Manager) loadAction(name, action string) (*catalog.Site, *spec.Operation, error) {
	site, err := m.home.Sites.Load(name)
	if err != nil {
		return nil, nil, err
	}
	action = strings.TrimPrefix(strings.TrimSpace(action), name+".")
	op := site.Spec.Operation(action)
	if op == nil {
		hint := text.DidYouMean(action, site.Spec.OperationNames())
		return nil, nil, types.Errorf(types.NotFound, "%s has no action %q%s", name, text.Line(action, 80), hint).
			Fix("list its actions: %s", remedy.List(name))
	}
	return site, op, nil
}

// queryOf spells op's query, with each input's name in place of its value.
func queryOf(op *spec.Operation) string {
	var pairs []string
	for _, in := range op.Query {
		value := "{" + in.Name + "}"
		if in.Const != nil {
			value = jsontree.Text(in.Const)
		}
		pairs = append(pairs, fmt.Sprintf("%s=%s", in.WireName(), value))
	}
	return strings.TrimSuffix("?"+strings.Join(pairs, "&"), "?")
}

// writeAllowed writes which of site's actions are allowed as reads, with changed's set anew.
func (m *Manager) writeAllowed(site *catalog.Site, changed *spec.Operation, allowed bool) error {
	seals := map[string]string{}
	for i := range site.Spec.Operations {
		if op := &site.Spec.Operations[i]; op == changed && allowed || op != changed && op.AllowedAsRead {
			seals[op.Name] = m.home.Sites.Seal(site.Spec, op)
		}
	}
	data, _ := json.MarshalIndent(seals, "", "  ") // strings always marshal
	return m.home.WriteFiles(site.Name, map[string][]byte{catalog.AllowedFile: append(data, '\n')})
}
