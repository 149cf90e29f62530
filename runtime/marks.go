package runtime

import (
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/redact"
	"github.com/itda-go/itda/types/text"
)

// refuseCutTexts keeps the part of a text that itda showed from replacing the whole.
func refuseCutTexts(given jsontree.Object) error {
	for _, input := range given {
		if countIn(input.Value, text.CutMark) > 0 {
			const format = "%s holds %s, which marks where itda cut a text; saving it would lose the rest"
			return types.Errorf(types.BadRequest, format, text.Line(input.Key, 80), text.CutMark).
				Fix("change passages with edits where the action has them, or give the whole text")
		}
	}
	return nil
}

// refuseHiddenValues keeps the mark of a secret from replacing the secret.
func refuseHiddenValues(s *snapshot) error {
	for _, input := range s.given {
		marks, own := countIn(input.Value, redact.Private), 0
		if present := s.value(input.Key); present != nil {
			own = countIn(present.value, redact.Private)
		}
		if marks > own {
			const format = "%s holds %s, which stands where itda hid a secret; saving it would lose the secret"
			return types.Errorf(types.BadRequest, format, text.Line(input.Key, 80), redact.Private).
				Fix("change passages with edits where the action has them, or take the mark out")
		}
	}
	return nil
}

// countIn counts mark in all the texts within v.
func countIn(v jsontree.Value, mark string) int {
	count := 0
	jsontree.Walk(v, func(_ string, v jsontree.Value) {
		if s, isText := v.(jsontree.String); isText {
			count += strings.Count(string(s), mark)
		}
	})
	return count
}
