// Package botocore reads the API models that botocore ships, for the generators.
package botocore

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Service is one service-2.json.
type Service struct {
	Metadata   struct{ ServiceID string }
	Operations map[string]struct{ Input Ref }
	Shapes     map[string]Shape
}

// Ref is a use of a shape.
type Ref struct {
	Shape            string
	IdempotencyToken bool
}

// Shape is a type and its constraints.
type Shape struct {
	Type               string
	Min, Max           json.Number
	Pattern            string
	Enum               []string
	Sensitive, Union   bool
	Required           []string
	Members            map[string]Ref
	Member, Key, Value Ref
}

// Load reads the newest model in a service's directory. Wheels hold the models compressed.
func Load(dir string) (*Service, error) {
	versions, err := filepath.Glob(filepath.Join(dir, "*", "service-2.json*"))
	if err != nil {
		return nil, err
	}
	if len(versions) == 0 {
		return nil, fmt.Errorf("no service-2.json under %s", dir)
	}
	newest := versions[len(versions)-1]
	text, err := os.ReadFile(newest)
	if err != nil {
		return nil, err
	}
	var reader io.Reader = bytes.NewReader(text)
	if strings.HasSuffix(newest, ".gz") {
		if reader, err = gzip.NewReader(reader); err != nil {
			return nil, fmt.Errorf("%s: %w", newest, err)
		}
	}
	var service Service
	if err := json.NewDecoder(reader).Decode(&service); err != nil {
		return nil, fmt.Errorf("%s: %w", newest, err)
	}
	return &service, nil
}
