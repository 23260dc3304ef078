paths:
  /api/chat/roles:
    get:
      operationId: listChatRoles
      summary: List the roles that the account may talk to, the usual one first
      responses:
        '200':
          description: The roles
          content:
            application/json:
              schema:
                type: object
                required: [roles]
                properties:
                  roles:
                    type: array
                    items:
                      type: object
                      required: [name, title, about, model, private, takes_files]
                      properties:
                        name: {type: string}
                        title: {type: string, description: A member's name as it is written}
                        about: {type: string, description: A member's post}
                        model: {type: string}
                        private: {type: boolean, description: Its threads never reach a cloud model}
                        takes_files: {type: boolean}
  /api/threads:
    get:
      operationId: listThreads
      summary: List the account's own threads, latest first. Admins share those of `cadre chat`
      parameters:
        - {name: search, in: query, description: Words of its title or of one entry, schema: {type: string, maxLength: 200}}
        - {name: archived, in: query, description: List those instead, schema: {type: boolean, default: false}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 50}}
        - {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
      responses:
        '200':
          description: The threads
          content:
            application/json:
              schema:
                type: object
                required: [threads, more]
                properties:
                  more: {type: boolean}
                  threads:
                    type: array
                    items:
                      type: object
                      required: [thread, role, title, private, updated]
                      properties:
                        thread: {type: string}
                        role: {type: string}
                        title: {type: string}
                        private: {type: boolean}
                        updated: {type: string, format: date-time}
    post:
      operationId: beginThread
      summary: Begin a thread with its first message
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [text]
              properties:
                role: {type: string, description: By default the first that the account may talk to}
                private: {type: boolean, description: Reach no cloud model}
                text: {$ref: '#/components/schemas/ThreadText'}
                uploads: {$ref: '#/components/schemas/ThreadUploads'}
      responses:
        '201':
          description: The message is on disk. The reply streams as "words" in GET /api/events
          content: {application/json: {schema: {$ref: '#/components/schemas/ThreadReceipt'}}}
  /api/threads/{task}:
    get:
      operationId: getThread
      summary: Show a thread's latest 100 entries, and what is under way in it
      parameters:
        - {name: before, in: query, description: Only entries with a lower seq, schema: {type: integer, minimum: 1}}
      responses:
        '200':
          description: The thread
          content: {application/json: {schema: {$ref: '#/components/schemas/Thread'}}}
    patch:
      operationId: fileThread
      summary: Rename, archive or restore a thread
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                title: {type: string, maxLength: 200, description: 'Empty: the start of its first message'}
                archived: {type: boolean}
      responses:
        '200': {$ref: '#/components/responses/Done'}
  /api/threads/{task}/messages:
    post:
      operationId: sayInThread
      summary: Say something. During a reply it waits for its turn
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [text]
              properties:
                text: {$ref: '#/components/schemas/ThreadText'}
                uploads: {$ref: '#/components/schemas/ThreadUploads'}
      responses:
        '201':
          description: The message is on disk
          content: {application/json: {schema: {$ref: '#/components/schemas/ThreadReceipt'}}}
  /api/threads/{task}/stop:
    post:
      operationId: stopReply
      summary: End the reply under way, and leave the workers running
      responses:
        '200': {$ref: '#/components/responses/Done'}
  /api/threads/{task}/seen:
    post:
      operationId: markThreadSeen
      summary: Say how far the thread was shown, so that `cadre chat` does not show that again
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [seq]
              properties:
                seq: {type: integer, minimum: 1}
      responses:
        '200': {$ref: '#/components/responses/Done'}
components:
  schemas:
    ThreadText: {type: string, pattern: '\S', maxLength: 250000}
    ThreadUploads: {type: array, maxItems: 100, items: {type: string}, description: Ids from POST /api/uploads}
    ThreadReceipt:
      type: object
      required: [thread, seq]
      properties:
        thread: {type: string}
        seq: {type: integer}
    ThreadCalls:
      type: array
      items:
        type: object
        required: [tool, arguments]
        properties:
          tool: {type: string}
          arguments: {type: string, description: Their start}
    ThreadEntry:
      type: object
      required: [seq, time, kind, text, files]
      properties:
        seq: {type: integer}
        time: {type: string, format: date-time}
        kind: {enum: [said, reply, report, note], description: A report is a worker's result}
        text: {type: string}
        files: {type: array, items: {type: string}, description: 'Paths in the thread, or for a report in its run'}
        calls: {$ref: '#/components/schemas/ThreadCalls'}
        failed: {type: string}
        run: {type: string}
        worker: {type: string}
        work: {type: string}
        status: {type: string}
        notes: {type: array, items: {type: string}}
    Thread:
      type: object
      required: [thread, role, title, private, archived, entries, has_earlier, replying, words, calls, runs, approvals]
      properties:
        thread: {type: string}
        role: {type: string}
        title: {type: string}
        private: {type: boolean}
        archived: {type: boolean}
        entries: {type: array, items: {$ref: '#/components/schemas/ThreadEntry'}}
        has_earlier: {type: boolean}
        replying: {type: boolean}
        words: {type: string, description: Of the reply under way}
        calls: {$ref: '#/components/schemas/ThreadCalls'}
        problem: {type: string, description: Why the thread is paused}
        approvals: {type: array, items: {$ref: '#/components/schemas/Question'}, description: Its own and its workers'}
        runs:
          type: array
          description: The workers that have not reported
          items:
            type: object
            required: [run, worker, work]
            properties:
              run: {type: string}
              worker: {type: string}
              work: {type: string}
