paths:
  /api/tasks/{task}/files/{path}:
    get:
      operationId: getTaskFile
      summary: Get a file under inbox/, outbox/ or draft/, which has the team's latest version of each
      parameters:
        - {name: download, in: query, schema: {type: boolean, default: false}}
      responses:
        '200':
          description: The file, under a policy that keeps it from acting as the panel or reaching the network
          content: {'*/*': {}}
  /api/tasks/{task}/text/{path}:
    get:
      operationId: getTaskFileText
      summary: Read up to 200 KB of such a file as a model does, Word and PDF included
      parameters:
        - {name: line, in: query, description: A line that the part must hold, schema: {type: integer, minimum: 1, default: 1}}
      responses:
        '200':
          description: The text
          content:
            application/json:
              schema:
                type: object
                required: [text, first_line, is_cut, claims]
                properties:
                  text: {type: string}
                  first_line: {type: integer}
                  is_cut: {type: boolean}
                  claims: {$ref: '#/components/schemas/Claims'}
  /api/tasks/{task}/tables/{path}:
    get:
      operationId: getTaskFileTables
      summary: Read the first 500 rows of each table in such a file
      responses:
        '200':
          description: No tables where the file holds none
          content:
            application/json:
              schema:
                type: object
                required: [tables]
                properties:
                  tables:
                    type: array
                    items:
                      type: object
                      required: [name, columns, rows, total]
                      properties:
                        name: {type: string}
                        columns: {type: array, items: {type: string}}
                        rows: {type: array, items: {type: array}}
                        total: {type: integer}
  /api/tasks/{task}/sources:
    get:
      operationId: traceClaim
      summary: Find where a figure or a quotation comes from
      parameters:
        - name: claim
          in: query
          required: true
          description: One of a text's claims, or a place that a search gave, such as knowledge/a.md:12
          schema: {type: string, minLength: 1, maxLength: 1100}
        - {name: context, in: query, description: 'The sentence or row that it stands in, to tell equal figures apart', schema: {type: string, maxLength: 300}}
      responses:
        '200':
          description: Up to five sources, and none where nothing bears it out
          content:
            application/json:
              schema:
                type: object
                required: [sources]
                properties:
                  sources: {type: array, items: {$ref: '#/components/schemas/Source'}}
components:
  schemas:
    Claims:
      type: array
      description: The figures and quotations in a text
      items: {type: string}
    Source:
      type: object
      required: [kind, text, first_line, line, last_line]
      properties:
        kind: {enum: [computed, material, found, reused], description: 'A tool gave it, it is in the inbox, a search found it, or it came with a reused step'}
        text: {type: string, description: The lines around it}
        first_line: {type: integer, description: Of the text}
        line: {type: integer}
        last_line: {type: integer}
        shared: {type: integer, description: How many words of the context those lines have}
        path: {type: string}
        step: {type: string}
        tool: {type: string}
        arguments: {type: string}
        inputs: {type: array, items: {type: string}}
        evidence: {type: string}
