package manifest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"sync"

	yamlv3 "go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Chunk is the text between two document separators, not yet parsed.
type Chunk struct {
	source Source
	// line is that of the first line of text.
	line  int
	text  []byte
	fault *Fault

	parseTree sync.Once
	tree      *yamlv3.Node
	treeErr   error
	findLines sync.Once
	lines     [][]byte
}

// Size is the length of the text in bytes.
func (c *Chunk) Size() int { return len(c.text) }

// Contains reports whether word is in the text, which is far quicker than parsing it.
func (c *Chunk) Contains(word string) bool { return bytes.Contains(c.text, []byte(word)) }

// Kind tells the kind of the chunk's one object without parsing it. It is
// empty unless the text is block YAML that plainly says so.
func (c *Chunk) Kind() string {
	var kind []byte
	for line := range bytes.Lines(c.text) {
		switch line[0] {
		case ' ', '-', '#', '\n':
			continue
		}
		name, value, _ := bytes.Cut(line, []byte(":"))
		switch {
		case !isWord(name), string(name) == "items", string(name) == "kind" && kind != nil:
			return ""
		case string(name) == "kind":
			if kind = bytes.TrimSpace(value); !isWord(kind) {
				return ""
			}
		}
	}
	return string(kind)
}

func isWord(text []byte) bool {
	return len(text) > 0 && !bytes.ContainsFunc(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	})
}

// MayHold is false only if the chunk has no object of that kind.
func (c *Chunk) MayHold(kind string) bool {
	if plain := c.Kind(); plain != "" {
		return plain == kind
	}
	return c.Contains(kind) || c.Contains(`\`)
}

// Chunks cuts the source as kubectl does: at each line that starts with "---",
// and between JSON values. It ends with an error if the source cannot be read.
func (s Source) Chunks() iter.Seq2[*Chunk, error] {
	return func(yield func(*Chunk, error) bool) {
		file, err := s.open()
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		emit := func(c *Chunk) bool {
			for _, c := range c.splitJSON() {
				if !yield(c, nil) {
					return false
				}
			}
			return true
		}
		if err := s.cut(asUTF8(file), emit); err != nil {
			yield(nil, fmt.Errorf("read %s: %w", s.Name, err))
		}
	}
}

func asUTF8(file io.Reader) *bufio.Reader {
	reader := bufio.NewReaderSize(file, 16<<10)
	// Only these can start a byte order mark.
	if first, err := reader.Peek(1); err != nil || first[0] != 0xEF && first[0] < 0xFE {
		return reader
	}
	return bufio.NewReader(transform.NewReader(reader, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
}

func (s Source) cut(reader *bufio.Reader, emit func(*Chunk) bool) error {
	var text []byte
	chunk := &Chunk{source: s, line: 1}
	flush := func() bool {
		chunk.text, text = bytes.Clone(text), text[:0]
		return len(chunk.text) == 0 && chunk.fault == nil || emit(chunk)
	}
	for line, atStart := 1, true; ; {
		piece, err := reader.ReadSlice('\n')
		whole := !errors.Is(err, bufio.ErrBufferFull)
		if err != nil && whole && !errors.Is(err, io.EOF) {
			return err
		}
		switch {
		case atStart && bytes.HasPrefix(piece, []byte("---")):
			if !flush() {
				return nil
			}
			chunk = &Chunk{source: s, line: line + 1}
			if rest := bytes.TrimSpace(piece[3:]); len(rest) > 0 && rest[0] != '#' {
				chunk.fault = &Fault{Position: Position{Line: line}, Message: "invalid document separator: only a comment may follow ---"}
			}
		case chunk.fault != nil:
		case len(text)+len(piece) > MaxDocumentBytes:
			text = nil
			chunk.fault = &Fault{Position: Position{Line: chunk.line}, Message: fmt.Sprintf("the document is larger than the limit of %d MiB", MaxDocumentBytes>>20)}
		case bytes.HasSuffix(piece, []byte("\r\n")):
			text = append(append(text, piece[:len(piece)-2]...), '\n')
		default:
			text = append(text, piece...)
		}
		if errors.Is(err, io.EOF) {
			// kubectl ends every line, which a block scalar at the end of a file keeps.
			if len(text) > 0 && text[len(text)-1] != '\n' {
				text = append(text, '\n')
			}
			flush()
			return nil
		}
		if atStart = whole; whole {
			line++
		}
	}
}

func (c *Chunk) looksLikeJSON() bool { return bytes.HasPrefix(bytes.TrimSpace(c.text), []byte("{")) }

// splitJSON cuts a stream of JSON values. What follows the last whole one stays together.
func (c *Chunk) splitJSON() []*Chunk {
	if !c.looksLikeJSON() || json.Valid(c.text) {
		return []*Chunk{c}
	}
	var chunks []*Chunk
	decoder := json.NewDecoder(bytes.NewReader(c.text))
	for start, line := int64(0), c.line; ; {
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			return append(chunks, &Chunk{source: c.source, line: line, text: c.text[start:]})
		}
		text := c.text[start:decoder.InputOffset()]
		chunks = append(chunks, &Chunk{source: c.source, line: line, text: text})
		start, line = decoder.InputOffset(), line+bytes.Count(text, []byte("\n"))
	}
}
