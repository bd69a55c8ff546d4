package mcpclient

import "context"

// ToolNames lists a server's tools by its own names, whether they are allowed or not. It starts no other server.
func (p *Pool) ToolNames(ctx context.Context, server string) (names []string, err error) {
	for _, s := range p.servers {
		if s.config.Name != server {
			continue
		}
		tools, err := s.list(ctx)
		for _, tool := range tools {
			names = append(names, tool.own)
		}
		return names, err
	}
	return nil, nil
}
