package install

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/itda-go/itda/setup/internal/home"
	"github.com/itda-go/itda/setup/person"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

// requireSigner refuses c if it would replace a signed site, and so inherit its
// secrets, without that signer's signature. It returns that signer, or nil.
func requireSigner(h *home.Home, c *Candidate) (*home.Signer, error) {
	name := c.Spec.Site.Name
	trusted, err := h.SignerOf(name)
	if trusted == nil || c.Signer != nil && c.Signer.Key == trusted.Key {
		return trusted, err
	}
	offered := "is not signed"
	if c.Signer != nil {
		offered = "is signed by " + c.Signer.Key.Name()
	}
	return nil, types.Errorf(types.DataInvalid, "%s is signed by %s, and this definition %s", name, trusted.Key.Name(), offered).
		Fix("to update it, %s; to trust another signer, first %s", trusted.Update(), remedy.Remove(name))
}

// settleTrust leaves c its Signer only if the person has chosen to trust them.
func settleTrust(ctx context.Context, c *Candidate, before *home.Signer, yes bool, p person.Person) error {
	if c.Signer == nil {
		return nil
	}
	trusted := c.Trusted || before != nil
	if !trusted && !yes {
		question := fmt.Sprintf("It is signed with the key %s. Is that the key that its author published?", c.Signer.Key)
		var err error
		if trusted, err = person.Agrees(ctx, p, question, false); err != nil {
			return err
		}
	}
	if !trusted {
		person.Tell(p, "It is signed by %s, whom you have not chosen to trust, so it counts as unsigned.",
			c.Signer.Key.Name())
		c.Signer = nil
		return nil
	}
	person.Tell(p, "It is signed by %s. Updates must be too.", c.Signer.Key.Name())
	if before != nil && before.Source != c.Signer.Source && before.Source != "" {
		person.Tell(p, "The installed one came from another place, %s.", before.Source)
	}
	return nil
}

// confirmUpdate asks a person about a signed update that wants more than the
// installed definition. Neither -y nor the lack of a terminal answers for them.
func confirmUpdate(ctx context.Context, c *Candidate, more []string, p person.Person) error {
	wants := fmt.Sprintf("this update of %s wants more: %s", c.Spec.Site.Name, strings.Join(more, ", "))
	if _, canAsk := p.(person.Terminal); !canAsk {
		return types.Errorf(types.NeedsConfirmation, "%s", wants).Fix("in a terminal, %s", c.Signer.Update())
	}
	return person.Proceed(ctx, p, false, "Note that "+wants+". Install it?", false)
}

// wantsMore says what s would do that the installed site may not.
func wantsMore(h *home.Home, s *spec.Spec) []string {
	old := &spec.Spec{}
	if site, err := h.Sites.Load(s.Site.Name); err == nil {
		old = site.Spec
	}
	var more []string
	count := func(n int, noun string) {
		if n > 0 {
			more = append(more, text.Count(n, noun))
		}
	}
	count(len(without(Origins(s), Origins(old))), "new origin")
	count(len(without(credentialsOf(s), credentialsOf(old))), "new credential")
	var added, changed int
	for _, op := range s.Operations {
		switch was := old.Operation(op.Name); {
		case was == nil:
			added++
		case !bytes.Equal(requestOf(old, *was), requestOf(s, op)):
			changed++
		}
	}
	count(added, "new action")
	count(changed, "changed request")
	return more
}

func without(all, known []string) []string {
	return slices.DeleteFunc(all, func(item string) bool { return slices.Contains(known, item) })
}

// requestOf returns all that decides what op sends, and not how its answer is read.
func requestOf(s *spec.Spec, op spec.Operation) []byte {
	op.Desc, op.Evidence, op.Model, op.Response = "", "", "", nil
	op.BaseURL = s.BaseOf(&op)
	alone := spec.Spec{Defaults: s.Defaults, Auth: s.Auth, Operations: []spec.Operation{op}}
	return alone.YAML()
}
