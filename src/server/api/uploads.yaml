paths:
  /api/uploads:
    post:
      operationId: uploadFile
      summary: Send a file that a later request will name. It is kept for a day
      parameters:
        - {name: name, in: query, required: true, schema: {type: string, minLength: 1}}
      requestBody:
        description: The file itself, of up to 1 GiB
        content: {application/octet-stream: {}}
      responses:
        '201':
          description: It is stored
          content: {application/json: {schema: {$ref: '#/components/schemas/Upload'}}}
components:
  schemas:
    Upload:
      type: object
      required: [upload, name, size]
      properties:
        upload: {type: string, description: Its id}
        name: {type: string}
        size: {type: integer}
