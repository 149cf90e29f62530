package kb

import (
	"context"
	"encoding/json"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/remedy"
)

// ActionShape returns the shape of an action's last good answer.
func (b *Base) ActionShape(ctx context.Context, site, action string) (jsontree.Value, error) {
	shapes, err := b.shapes(ctx, site)
	if err == nil && shapes[action] == nil {
		err = types.Errorf(types.NotFound, "no answer of %s.%s has been seen", site, action).
			Fix("call it once if it is a read, or %s", remedy.Check(site))
	}
	return shapes[action], err
}

func (b *Base) shapes(ctx context.Context, site string) (map[string]jsontree.Value, error) {
	b.catchUp()
	stored, err := facts[json.RawMessage](ctx, b.db, site, shapeFact)
	shapes := map[string]jsontree.Value{}
	for action, data := range stored {
		shapes[action], _ = jsontree.Parse(data) // facts has checked it
	}
	return shapes, err
}
