package policy

import "fmt"

// Limits on the free-form JSON that the webhook parses. They lie far above real
// use, and keep one object from taking the time of every other request.
const (
	MaxSchemaBytes     = 128 << 10
	MaxParametersBytes = 64 << 10
	MaxTemplateBytes   = 16 << 10
	MaxDepth           = 32
)

// CheckSize says how a JSON text is past its size limit or MaxDepth. It reads
// the bytes once and decodes nothing.
func CheckSize(text []byte, maxBytes int) error {
	if len(text) > maxBytes {
		return fmt.Errorf("has %d bytes, and the limit is %d", len(text), maxBytes)
	}
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			if depth++; depth > MaxDepth {
				return fmt.Errorf("nests deeper than the limit of %d levels", MaxDepth)
			}
		case c == '}' || c == ']':
			depth--
		}
	}
	return nil
}
