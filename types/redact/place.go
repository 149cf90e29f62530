package redact

import "github.com/itda-go/itda/types/jsontree"

// A place is where a value stands in a tree.
type place struct {
	claim  claim // of its key, or of its label
	nested bool  // in an object that has a credential's name
}

// placeOf returns the place of m, which is in object, which is at outer.
func (r *Redactor) placeOf(m jsontree.Member, object jsontree.Object, outer place) place {
	at := place{claim: r.claimOf(m.Key), nested: outer.nested}
	switch m.Value.(type) {
	case jsontree.Object, jsontree.Array:
		at.nested = at.nested || at.claim >= weakClaim && IsCredentialName(m.Key)
	}
	if m.Key == "value" { // as in {"name": "API key", "value": …}
		for _, key := range []string{"name", "key", "label"} {
			label, _ := object.Get(key)
			if label, isText := label.(jsontree.String); isText {
				at.claim = max(at.claim, r.claimOf(string(label)))
			}
		}
	}
	return at
}

// claimOf judges each name once, since every record of a list repeats them.
func (r *Redactor) claimOf(name string) claim {
	judged, known := r.claims[name]
	if !known {
		if r.claims == nil {
			r.claims = map[string]claim{}
		}
		judged = claimOf(name)
		r.claims[name] = judged
	}
	return judged
}

func (p place) hides(value string) bool {
	if p.claim >= weakClaim {
		return p.claim.covers(value)
	}
	// Such an object has ordinary fields too, so it takes a closer likeness.
	return p.nested && LooksSecret(value) && Opaque(value)
}
