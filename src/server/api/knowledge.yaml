paths:
  /api/knowledge:
    get:
      operationId: listDocuments
      summary: The documents in knowledge/
      responses:
        '200':
          description: The newest 1,000, and how many there are
          content:
            application/json:
              schema:
                type: object
                required: [files, count]
                properties:
                  count: {type: integer}
                  files:
                    type: array
                    items:
                      type: object
                      required: [name, size, modified]
                      properties: {name: {type: string}, size: {type: integer}, modified: {type: integer, description: Unix seconds}}
  /api/knowledge/search:
    get:
      operationId: searchDocuments
      summary: Search them, as `cadre search` does
      parameters:
        - {name: query, in: query, required: true, schema: {type: string, pattern: '\S', examples: [hotel allowance]}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 20}}
      responses:
        '200':
          description: The best passages, and a note for each file that could not be read
          content:
            application/json:
              schema:
                type: object
                required: [hits, notes]
                properties:
                  notes: {type: array, items: {type: string}}
                  hits:
                    type: array
                    items:
                      type: object
                      required: [path, line, first_line, title, text, score]
                      properties:
                        path: {type: string, description: It starts with knowledge/}
                        line: {type: integer}
                        first_line: {type: integer}
                        title: {type: string}
                        text: {type: string}
                        score: {type: number}
                        is_near: {type: boolean}
  /api/knowledge/text/{path}:
    get:
      operationId: readDocument
      summary: A document as roles read it, from 20 lines before `line`, for up to 20,000 tokens
      parameters:
        - {name: line, in: query, schema: {type: integer, minimum: 1, default: 1}}
      responses:
        '200':
          description: That part
          content:
            application/json:
              schema:
                type: object
                required: [text, first_line, lines]
                properties: {text: {type: string}, first_line: {type: integer}, lines: {type: integer, description: Of the whole}}
  /api/knowledge/files/{path}:
    get:
      operationId: downloadDocument
      summary: The file itself
      responses:
        '200': {description: The file, content: {'*/*': {}}}
    put:
      operationId: putDocument
      summary: Add a document. One that cannot be read as text is refused, and a name that is taken is a 409
      parameters:
        - {name: replace, in: query, schema: {type: boolean, default: false}}
      requestBody:
        description: The file itself, of up to 256 MiB
        content: {application/octet-stream: {}}
      responses:
        '200':
          description: It is stored
          content: {application/json: {schema: {$ref: '#/components/schemas/DocumentName'}}}
    delete:
      operationId: deleteDocument
      summary: Delete a document
      responses:
        '200':
          description: It is gone
          content: {application/json: {schema: {$ref: '#/components/schemas/DocumentName'}}}
components:
  schemas:
    DocumentName: {type: object, required: [name], properties: {name: {type: string}}}
